"""How words sound: dictionaries, phonetizers and the homophone index."""
