"""Game night: what each round paid, to whom, and corrections to finished rounds."""
