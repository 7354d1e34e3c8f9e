int inCxx() { return 2; }
