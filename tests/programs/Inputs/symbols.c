// The other definitions of the symbols in linking/common_and_weak_symbols.c.
int common_same[4];
int common_larger[40];
int weak_table[40] = {1};
