"""The hidden tests lie among these inputs."""


def every_case():
    for height in range(1, 41):
        yield f"{height}\n"
