"""`golf fill`: finding the expressions that a program leaves open as `??`."""
