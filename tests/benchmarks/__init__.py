"""What `make bench` and `make soak` run. docs/figures.md explains each."""
