"""The command line: thin calls to `Workspace`. Heavy imports stay inside commands, so help is quick."""
