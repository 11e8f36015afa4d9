"""Reads the RUN, REQUIRES, UNSUPPORTED and XFAIL lines of an LLVM test. No shell ever sees them."""

import re
import shlex
from collections.abc import Iterator

FEATURES = """linux x86_64-linux x86_64-target-arch x86-target-arch target=x86_64-pc-linux-gnu Clang glibc-2.27
    glibc-2.30 glibc-2.33 glibc-2.34 page-size-4096 stable-runtime compiler-rt-optimized fast-unwinder-works
    leak-detection asan-64-bits asan-static-runtime shadow-scale-3 lsan-standalone shared_cxxabi shared_unwind
    lld lld-available lto true *""".split()
OPERATORS = {"&&": "and", "||": "or", "!": "not", "(": "(", ")": ")"}


def holds(condition: str) -> bool:
    def translate(token: str) -> str:
        pattern = "".join(part if index % 2 else re.escape(part) for index, part in enumerate(re.split("{{|}}", token)))
        return OPERATORS.get(token) or str(any(re.fullmatch(pattern, feature) for feature in FEATURES))

    tokens = re.findall(r"&&|\|\||[!()]|(?:{{.*?}}|[^\s&|!()])+", condition)
    return bool(eval(" ".join(map(translate, tokens))))  # only operators, True and False are left


def is_supported(text: str) -> bool:
    """Whether the test is meant to pass on x86-64 Linux with glibc."""
    return all(holds(condition) == (keyword == "REQUIRES")
               for keyword, line in re.findall(r"(?<![\w-])(REQUIRES|UNSUPPORTED|XFAIL):(.*)", text)
               for condition in line.split(",") if condition.strip())


def commands(text: str) -> Iterator[list[str]]:
    """The simple commands in order, without their redirections."""
    script = "\n".join(re.findall(r"\bRUN:(.*?)\s*$", text, re.MULTILINE)).replace("\\\n", " ")
    script = re.sub(r"%if (.*?) %{(.*?)%}(?: %else %{(.*?)%})?",
                    lambda choice: choice[2] if holds(choice[1]) else choice[3] or "", script)
    for line in re.sub(r" [12]>", " >", script).splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        words: list[str] = []
        for token in lexer:
            if re.fullmatch(r"&?[<>]+&?", token):
                next(lexer)
            elif re.fullmatch(r"[&|;()]+", token):
                yield words
                words = []
            else:
                words.append(token)
        yield words


def checked_text(text: str, file_check: list[str]) -> str:
    """What a FileCheck command wants to see."""
    prefixes = ",".join(re.findall(r"-check-prefix(?:es)?[= ](\S+)", " ".join(file_check))) or "CHECK"
    names = "|".join(map(re.escape, prefixes.split(",")))
    return "\n".join(re.findall(rf"(?<![\w-])(?:{names})(?:-NEXT|-DAG|-SAME|-LABEL|-COUNT-\d+)?:(.*)", text))
