// Loads each library that is named, after `g:` for RTLD_GLOBAL, `l:` for RTLD_LOCAL or `d:` for RTLD_DEEPBIND.
// `c:` calls the latest `run`, and `u:` unloads the latest library.
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char** words) {
  void *library = NULL, *runner = NULL;
  for (int next = 1; next < count; ++next) {
    const char how = words[next][0];
    if (how == 'c') {
      ((int (*)(void))dlsym(runner, "run"))();
    } else if (how == 'u') {
      dlclose(library);
    } else {
      library = dlopen(words[next] + 2, RTLD_LAZY | (how == 'g' ? RTLD_GLOBAL : 0) | (how == 'd' ? RTLD_DEEPBIND : 0));
      if (library == NULL) return puts(dlerror());
      if (dlsym(library, "run") != NULL) runner = library;
    }
  }
  fputs("end\n", stderr);
}
