print("""The miller keeps the grain that the farmer grew.
The baker keeps the flour that the miller ground from the grain that the farmer grew.
The grocer keeps the bread that the baker made from the flour that the miller ground.
The sailor keeps the crust that the grocer cut from the bread that the baker made.
The seagull keeps the crumb that the sailor dropped from the crust that the grocer cut.
The farmer keeps the field, the miller keeps the stone, the baker keeps the oven,
the grocer keeps the scales, the sailor keeps the boat, and the seagull keeps the sky.""")
