"""One folder a model. Features and scoring are numpy, and call the torch layers as named stages."""
