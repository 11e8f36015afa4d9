void poke(void (*store)(char*), char* at) { store(at); }
