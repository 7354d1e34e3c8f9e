int inC(void) { return 1; }
