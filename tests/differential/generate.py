"""Writes a program of random functions. Each is correct when `wrong` is 0, and has one fault when it is 1."""

from dataclasses import dataclass
from random import Random

PRELUDE = """\
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

template <class T> [[gnu::noinline]] T opaque(T value) { volatile T copy = value; return copy; }
[[gnu::noinline]] void release_if(bool now, void* block) { if (now) free(block); }
struct Link { Link* next; Link* other; long value; };
struct Wide { int a, b, c, d, e, f; };
"""

MAIN = """
int main(int count, char** words) {
  if (count > 1) cases[atoi(words[1])](1);
  else for (auto one : cases) fprintf(stderr, "%a\\n", one(0));
}
"""

ELEMENTS = ("unsigned char", "unsigned short", "unsigned", "unsigned long", "float", "double")
INDEXES = ("int", "long", "unsigned", "size_t", "short")

# Each loop takes `i` from 1 to `n - 2`, by the step that stands beside it.
LOOPS = (
    (1, "for ({I} i = 1; i < n - 1; i++)"),
    (1, "for ({I} i = 1; i != n - 1; i++)"),
    (1, "for ({I} i = n - 2; i > 0; i--)"),
    (2, "for ({I} i = 1; i <= n - 2; i += 2)"),
    (3, "for ({I} i = 1, step = opaque(3); i < n - 1; i += step)"),
    (1, "for (int round = 0; round < opaque(2); round++) for ({I} i = 1; i < n - 1; i++)"),
    (1, "for (int half = 0; half < 2; half++) for ({I} i = 1 + half * (n / 2 - 1); i < (half ? n - 1 : n / 2); i++)"),
)

# `d` is written and `s` only read. `{x}` is added to an index that every round uses, of the array beside it.
BODIES = (
    ("s", "sum += s[i{x}];"),
    ("s", "sum += s[n - 1 - i{x}];"),
    ("s", "d[i] = s[n - 2{x}] + s[1{x}] + s[i];"),
    ("s", "d[i] = std::min(s[i{x}], T(e[i] + 1));"),
    ("s", "d[i] = std::max({{T(2), s[i{x}], e[i]}});"),
    ("s", "if (s[i{x}] > 3) sum += 1;"),
    ("s", "d[i] = s[i{x}];"),
    ("s", "d[i] = s[i - 1] + s[i{x}] + s[i + 1];"),
    ("s", "d[i] = d[i - 1] + s[i{x}];"),
    ("s", "if (s[i{x}] > 2) d[i] = e[i];"),
    ("s", "sum += e[(long)s[i{x}] % n];"),
    ("s", "{{ T t = s[i{x}]; d[i] = t; e[i] = t + 1; }}"),
    ("d", "d[i{x}] = s[i] + e[i];"),
    ("d", "d[i{x}] += s[i];"),
    ("d", "d[i{x}] = sum;"),
    ("d", "{{ d[i{x}] = 1; sum += s[i]; }}"),
)

STORAGES = {
    "heap": "T* {name} = (T*)malloc(n * sizeof(T));",
    "stack": "T {name}[N];",
    "global": "static T {name}[N];",
    "passed": "T {name}_room[N]; T* {name} = opaque({name}_room);",
    "vector": "std::vector<T> {name}(n);",
}


@dataclass(frozen=True)
class Case:
    kind: str  # of the finding
    lines: list[str]


def loops_case(random: Random) -> Case:
    fault = random.choice(("bounds", "bounds", "unset", "unset", "freed", "freed-midway"))
    step, loop = random.choice(LOOPS)
    victim, body = random.choice(BODIES)
    storages = {name: random.choice(list(STORAGES)) for name in "dse"}
    if fault == "unset":
        storages["s"] = random.choice(("heap", "stack", "passed"))
    elif fault != "bounds":
        storages[victim] = "heap"
    size = random.choice((7, 9, 18, 33, 64, 130, 517))
    lines = [f"using T = {random.choice(ELEMENTS)}; constexpr int N = {size};", "const int n = opaque(N); T sum = 0;"]
    lines += [STORAGES[storage].format(name=name) for name, storage in storages.items()]
    lines += [f"for (int i = 0; i < n; i++) {name}[i] = i % 7;" for name in ("de" if fault == "unset" else "dse")]
    if fault == "unset":
        lines += [f"const int hole = wrong ? {random.randrange(size)} : n;",
                  "for (int i = 0; i < hole; i++) s[i] = i % 5;", "for (int i = hole + 1; i < n; i++) s[i] = i % 3;"]

    def statement(header: str, text: str, shift: str = "") -> str:
        return f"{header.format(I=random.choice(INDEXES))} {text.format(x=shift)}"

    lines += [statement(random.choice(LOOPS)[1], random.choice(BODIES)[1]) for _ in range(random.randrange(3))]
    if fault == "bounds":
        lines += [f"const long shift = wrong * {random.choice((-1, 1)) * random.choice((step + 1, 40, 1000))};",
                  statement(loop, body, " + shift")]
    elif fault == "freed":
        lines += [f"release_if(wrong, {victim});", statement(loop, body)]
    elif fault == "freed-midway":
        lines += ["int rounds = 0;", statement(loop, f"{{{{ release_if(++rounds == 2 && wrong, {victim}); {body} }}}}")]
    else:
        lines.append(statement(loop, body))
    lines.append("double total = 0;")
    lines += [f"for (int i = 0; i < n; i++) if ({name}[i] > 1) total += {name}[i];" for name in "des"]
    lines += [f"free({name});" for name, storage in storages.items() if storage == "heap"]
    kind = {"bounds": "out-of-bounds", "unset": "uninitialized"}.get(fault, "use-after-free")
    return Case(kind, [*lines, "return total + sum;"])


def members_case(random: Random) -> Case:
    """Neighbouring accesses, of which one is past a short block or reads what was left unset."""
    members = random.sample("abcdef", 6)
    if random.random() < 0.5:
        lines = ["Wide* w = opaque((Wide*)calloc(1, sizeof(Wide) - 4 * wrong)); int sum = 0;"]
        lines += [random.choice((f"w->{name} = sum + 1;", f"sum += w->{name};")) for name in members]
        return Case("out-of-bounds", [*lines, "free(w); return sum;"])
    lines = ["Wide* w = opaque((Wide*)malloc(sizeof(Wide))); int sum = 0;", f"if (!wrong) w->{members[0]} = 1;"]
    lines += [f"w->{name} = {random.randrange(9)};" for name in members[1:]]
    lines.append(random.choice(("Wide& v = *w;", "Wide v = *w;")))
    uses = ("if (v.{} > 2) sum++;", "sum += opaque(v.{} + 1);", "if (v.{} & 4) sum += opaque(2);")
    lines += [random.choice(uses).format(name) for name in random.sample(members, 6)]
    return Case("uninitialized", [*lines, "free(w); return sum;"])


def pointers_case(random: Random) -> Case:
    """Copies a block's pointer about, and then destroys every copy."""
    places = ["p", "q", "home->next", "home->other", "row[0]", "row[1]", "kept"]
    lines = ["Link *p = 0, *q = 0, *row[2] = {}, *home = opaque((Link*)calloc(1, sizeof(Link))); static Link* kept;",
             "long sum = 0;"]
    holders = [random.choice(places)]
    lines.append(f"{holders[0]} = opaque((Link*)calloc(1, sizeof(Link)));")
    for _ in range(random.randrange(2, 8)):
        source, target = random.choice(holders), random.choice(places)
        if target not in holders:
            lines.append(f"{target} = {source};")
            holders.append(target)
        elif target != source:
            lines.append(f"{target} = {random.choice(('0', 'home'))};")
            holders.remove(target)
        else:
            lines.append(f"sum += {random.choice(('', 'opaque'))}({source}->value++);")
    lines.append(f"release_if(!wrong, {holders[0]});")
    lines += [f"{place} = 0;" for place in random.sample(holders, len(holders))]
    return Case("leak", [*lines, "kept = 0; free(home);", "return sum;"])


def make_cases(seed: int, count: int) -> list[Case]:
    random = Random(seed)
    return [random.choices((loops_case, members_case, pointers_case), (5, 1, 2))[0](random) for _ in range(count)]


def source_of(cases: list[Case]) -> str:
    """With a case's number as its argument the program runs that one, wrong; with none it runs all, right."""
    functions = [f"\n[[gnu::noinline]] double case{number}(int wrong) {{\n  " + "\n  ".join(case.lines) + "\n}\n"
                 for number, case in enumerate(cases)]
    names = ", ".join(f"case{number}" for number in range(len(cases)))
    return PRELUDE + "".join(functions) + f"\ndouble (*cases[])(int) = {{{names}}};\n" + MAIN
