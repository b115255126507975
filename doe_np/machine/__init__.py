"""How loops become fast machine code. No mathematics is here; tutorial chapter 14 is the guide."""
