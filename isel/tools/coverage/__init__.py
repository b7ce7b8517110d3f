"""Which patterns won on some inputs."""
