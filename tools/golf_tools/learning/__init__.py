"""`golf learn`: rules from successive versions of golfs. It only parses, and runs nothing that it reads."""
