"""How a pointer gets from its block to the access.

In the templates `$id` is unique to the case, `$from` is the pointer that sets out, and `$arrive` stands for the
statements that use it under the name `arrives_as`. `$helper` begins a static function that may or may not be inlined.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Travel:
    name: str
    body: str
    arrives_as: str = "p"
    top: str = ""  # at file scope
    elsewhere: str = ""  # in the other file
    is_cxx: bool = False


def returned_in(name: str, struct: str) -> Travel:
    return Travel(name, f"struct {struct} got = make_$id($from); $arrive", "got.p",
                  f"$helper struct {struct} make_$id(char *p) {{ struct {struct} made = {{1, p}}; return made; }}")


def passed_in(name: str, struct: str) -> Travel:
    return Travel(name, f"struct {struct} sent = {{1, $from}}; take_$id(sent);", "got.p",
                  f"$helper void take_$id(struct {struct} got) {{ $arrive }}")


TAKE = "$helper void take_$id(char *p) { $arrive }"

TRAVELS = [
    Travel("direct", "$arrive", "($from)"),
    Travel("local-variable", "char *p = $from; $arrive"),
    Travel("argument", "take_$id($from);", top=TAKE),
    Travel("other-file-argument", "take_$id($from);", top="void take_$id(char *p);",
           elsewhere="void take_$id(char *p) { $arrive }"),
    Travel("indirect-call", "void (*volatile call)(char *) = take_$id; call($from);", top=TAKE),
    Travel("stack-argument", "take_$id(&spare, &spare, &spare, &spare, &spare, &spare, &spare, $from);",
           top="NOINLINE void take_$id(char *a, char *b, char *c, char *d, char *e, char *f, char *g, char *p) {"
               " sink = *a + *b + *c + *d + *e + *f + *g; $arrive }"),
    Travel("variadic-argument", "take_$id(1, 2.0, &spare, $from);",
           top="static void take_$id(int first, ...) { va_list rest; va_start(rest, first); va_arg(rest, double);"
               " sink = *va_arg(rest, char *); char *p = va_arg(rest, char *); va_end(rest); $arrive }"),
    Travel("return-value", "char *p = give_$id($from); $arrive", top="$helper char *give_$id(char *p) { return p; }"),
    Travel("other-file-return", "char *p = give_$id($from); $arrive", top="char *give_$id(char *p);",
           elsewhere="char *give_$id(char *p) { return p; }"),
    returned_in("struct-returned-in-registers", "small"),
    returned_in("struct-returned-in-memory", "large"),
    passed_in("small-struct-argument", "small"),
    passed_in("large-struct-argument", "large"),
    Travel("global-variable", "held_$id = $from; take_$id();", "held_$id",
           "char *held_$id; $helper void take_$id(void) { $arrive }"),
    Travel("heap-field", "struct small *holder = NEW(struct small, 1); holder->p = $from; escape(holder);"
           " $arrive free(holder);", "holder->p"),
    Travel("struct-assignment", "struct large first = {1, $from}, second = {0}; escape(&first); second = first;"
           " escape(&second); $arrive", "second.p"),
    Travel("memcpy", "char *first = $from, *p; escape(&first); memcpy(&p, &first, sizeof p); $arrive"),
    Travel("memmove", "char **row = NEW(char *, 8); row[2] = $from; row[3] = &spare;"
           " memmove(row + 1, row, opaque(7) * sizeof *row); sink = *row[4]; $arrive free(row);", "row[3]"),
    Travel("realloc-of-holder", "char **row = NEW(char *, 2); row[1] = $from;"
           " row = (char **)realloc(row, 500 * sizeof *row); $arrive free(row);", "row[1]"),
    Travel("union", "union either first, second; first.p = $from; escape(&first); second = first; $arrive", "second.p"),
    Travel("conditional", "char *p = opaque(1) ? $from : &spare; $arrive"),
    Travel("loop-cursor", "char *p = &spare, *next = $from; for (long turn = opaque(3); turn > 0; turn--)"
           " { char *last = p; p = next; next = last; } for (long step = opaque(5); step > 0; step--) p++;"
           " p -= 5; $arrive"),
    Travel("atomic", "__atomic_store_n(&held_$id, $from, __ATOMIC_RELEASE); escape(&held_$id);"
           " char *p = __atomic_load_n(&held_$id, __ATOMIC_ACQUIRE); $arrive", top="static char *held_$id;"),
    # Atomics carry pointers as integers, so the optimiser must not see that a jump is the distance between blocks.
    Travel("atomic-exchange", 'char *none = NULL; __asm__ volatile("" ::: "memory");'
           " __atomic_compare_exchange_n(&held_$id, &none, $from, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);"
           " char *p = __atomic_exchange_n(&held_$id, (char *)NULL, __ATOMIC_SEQ_CST); $arrive",
           top="static char *held_$id;"),
    Travel("other-thread", "held_$id = $from; in_a_thread(take_$id);", "held_$id",
           "static char *held_$id; static void *take_$id(void *unused) { $arrive return unused; }"),
    Travel("reference", "take_$id(*($from));", "(&first)", "$helper void take_$id(char &first) { $arrive }",
           is_cxx=True),
    Travel("reference-to-pointer", "char *sent = $from; take_$id(sent);",
           top="$helper void take_$id(char *&p) { $arrive }", is_cxx=True),
    Travel("lambda-capture", "char *p = $from; auto later = [p] { $arrive }; escape(&later); later();", is_cxx=True),
    Travel("vector-growth", "std::vector<char *> row{&spare, $from}; grow(row); $arrive", "row[1]", is_cxx=True),
    Travel("exception", "try { throw small{1, $from}; } catch (const small &caught) { $arrive }", "caught.p",
           is_cxx=True),
]
