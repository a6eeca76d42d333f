"""The institutions linker: what a parliament mentions most, besides its members and parties."""
