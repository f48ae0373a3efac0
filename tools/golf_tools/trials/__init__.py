"""What `golf shrink` and `golf fill` share: a fast way to reject a program, and a slow way to trust one."""
