"""What is true of a program: scopes, flow, types, effects, reflection and renaming."""
