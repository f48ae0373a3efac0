name: Stairs
limits:
  time_limit: 1
