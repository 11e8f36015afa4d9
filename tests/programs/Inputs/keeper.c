static void* kept;
void keep(void* block) { kept = block; }
void* give_back(void) { return kept; }
