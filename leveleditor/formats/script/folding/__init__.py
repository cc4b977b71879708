"""Works out what a script's constants come to, without running it. All else folds to `Unknown`."""
