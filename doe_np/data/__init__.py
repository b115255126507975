"""What comes from outside: WordNet, files of hierarchies and of pairs, and downloads."""
