"""Where a block lives. In the templates `$name` is unique to the block and `$size` is its size in bytes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Storage:
    name: str
    setup: str = ""  # statements that create the block and set its bytes
    address: str = "$name"
    release: str = ""  # frees the heap block at `$pointer`
    allocate: str = ""  # an expression that makes another heap block like it
    top: str = ""  # at file scope
    elsewhere: str = ""  # in the other file
    parameter: str = ""
    argument: str = ""
    dies_with: str = ""  # "scope" or "frame"
    sizes: tuple[int, ...] = (1, 7, 13, 16, 31, 32, 64, 100, 4096)
    writable: bool = True
    is_cxx: bool = False


FILL = " memset($name, 1, $size);"
BOX = "struct ${name}_box { char bytes[$size]; };"


def heap(name: str, allocate: str, release: str = "free($pointer);", **details) -> Storage:
    return Storage(name, f"char *$name = {allocate};" + FILL, release=release, allocate=allocate, **details)


def parameter(name: str, sizes: tuple[int, ...]) -> Storage:
    return Storage(name, address="((char *)&$name)", top=BOX + " static struct ${name}_box ${name}_value;",
                   parameter="struct ${name}_box $name", argument="${name}_value", dies_with="frame", sizes=sizes)


STORAGES = [
    heap("malloc", "(char *)malloc($size)"),
    heap("calloc", "(char *)calloc($size, 1)"),
    heap("realloc", "(char *)realloc(malloc(40), $size)"),
    heap("aligned", "(char *)memalign(256, $size)"),
    heap("large-heap", "(char *)malloc($size)", sizes=(65536, 300001, 1 << 20, (4 << 20) + 5)),
    heap("new-array", "new char[$size]", "delete[] $pointer;", is_cxx=True),
    Storage("local", "char $name[$size];" + FILL, dies_with="scope"),
    Storage("struct-local", "struct { int id; char tag[4]; long rest[$size / 8 - 1]; } $name = {1};",
            address="((char *)&$name)", dies_with="scope", sizes=(16, 24, 32, 104)),
    parameter("register-parameter", (3, 8, 13, 16)),
    parameter("memory-parameter", (17, 32, 100)),
    Storage("alloca", "char *$name = (char *)alloca(opaque($size));" + FILL, dies_with="frame"),
    Storage("vla", "char $name[opaque($size)];" + FILL, dies_with="scope"),
    Storage("global", top="char $name[$size];"),
    Storage("static-local", "static char $name[$size] = {1};"),
    Storage("other-file-global", top="extern char $name[];", elsewhere="char $name[$size] = {1};"),
    Storage("thread-local", top="__thread char $name[$size];", sizes=(1, 13, 32, 100)),
    Storage("literal", 'char *$name = (char *)"$text";', sizes=(16, 21, 32, 100), writable=False),
]
