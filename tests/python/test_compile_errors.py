"""C++ that must not compile."""

import os
import re
import subprocess

from support import SOURCE

PREAMBLE = """#include <sparsewalk/sparsewalk.hpp>
namespace sw = sparsewalk;
using ints = std::vector<int>;
using floats = std::vector<float>;
extern sw::host_executor cpu;
extern sw::csr_graph<int, int, float> g;
extern sw::csr_graph<> pattern;
extern sw::graph_batch<> batch;
extern floats x;
extern ints y;
struct alignas(512) wide {};
"""
TEMPORARY = "not_a_temporary_owner"

# What is refused, and then the nearest statement that is not.
CASES = [
    ("sw::validated(sw::reverse(g))", TEMPORARY, "sw::validated(g.view())"),
    ("sw::validated(cpu, sw::reverse(g))", TEMPORARY, "sw::validated(cpu, g)"),
    ("sw::with_payloads(g, floats(4, 1))", TEMPORARY, "sw::with_payloads(g, sw::view_of(x))"),
    ("sw::with_payloads(sw::reverse(g), x)", TEMPORARY, "sw::with_payloads(g.view(), x)"),
    ("sw::transposed(sw::reverse(g))", "deleted", "sw::transposed(g)"),
    ("sw::view_of(floats(4))", TEMPORARY, "sw::view_of(std::span(x))"),
    ("sw::view_of(sw::spmv(g, x))", TEMPORARY, "sw::view_of(g.targets())"),
    ("sw::span<const int>(ints(4))", TEMPORARY, "sw::span<const int>(y)"),
    ("sw::csr_view<>{0, 0, ints{0}, y}", "csr_view", "sw::csr_view<>{0, 0, y, y}"),
    ("sw::reverse(g).view()", "deleted", "g.view()"),
    ("sw::to_coo(g).view()", "deleted", "sw::to_vector(sw::to_coo(g).sources())"),
    ("sw::to_padded(g).view()", "deleted", "sw::to_padded(g).width()"),
    ("sw::reverse(g).targets().view()", "deleted", "g.targets().view()"),
    ("sw::gram_matrix(batch, {}).values.view()", "deleted", "sw::gram_matrix(batch, {}).values"),
    ("batch.arrays().adjacency()", "deleted", "batch.arrays()"),
    ('sw::find_feature(batch.arrays().edge_features, "f")', "deleted", "0"),
    ('sw::dense_file("K.npy", {1}).view()', "deleted", 'sw::write_dense("K.npy", std::vector{1.})'),
    ("sw::spmv(pattern, y, INFINITY)", "initial value must be one too", "sw::spmv(g, y, INFINITY)"),
    ("sw::spmv_into(cpu, g, x, 0, y)", "cannot hold", "sw::spmv_into(cpu, g, y, 0, x)"),
    (
        "sw::spmv_into(cpu, pattern, std::vector<long>(), 0, y)",
        "cannot hold",
        "sw::spmv_into(cpu, pattern, std::vector<short>(), 0, std::vector<short>())",
    ),
    ("sw::make_csr(cpu, 1.5, 1, y, y)", "checked_extent", "sw::make_csr(cpu, y.size(), 1, y, y)"),
    ("sw::array<wide>(cpu, 1)", "aligned to at most", "sw::array<long double>(cpu, 1)"),
    (
        "std::string tags; sw::coarsen(sw::with_payloads(g, tags), sw::aggregate(g))",
        "numbers of 32 or 64 bits",
        "sw::coarsen(pattern, sw::aggregate(g))",
    ),
    (
        "std::string tags; sw::merge_duplicates(sw::with_payloads(g, tags), sw::merge_rule::sum)",
        "pass a functor",
        "std::string tags; sw::merge_duplicates(sw::with_payloads(g, tags), sw::merge_rule::last)",
    ),
    (
        "sw::filled(sw::cuda_executor{}, 3, 0)",
        "compile this file with nvcc",
        "sw::filled(cpu, 3, 0)",
    ),
    (
        "sw::unique_labels(sw::cuda_executor{}, y)",
        "readable_in",
        "sw::unique_labels(cpu, std::views::iota(0, 3))",
    ),
    (
        "sw::array<std::string, sw::device_space> a({}, 1)",
        "trivial copy",
        "sw::array<ints>(cpu, 1)",
    ),
    ("sw::frontier(cpu, sw::reverse(g), 0)", "deleted", "sw::frontier(cpu, g.view(), 0)"),
    ("sw::csr_graph<> copy = pattern", "csr_graph", "sw::csr_graph<> copy(pattern)"),
]


def check_syntax(text, *flags):
    command = [os.environ.get("CXX", "c++"), *flags, f"-I{SOURCE}/include", "-fsyntax-only"]
    environment = {**os.environ, "LC_ALL": "C"}
    return subprocess.run(
        [*command, "-x", "c++", "-"], input=text, capture_output=True, text=True, env=environment
    )


def program(statements):
    return PREAMBLE + "".join(
        f'#line 1 "case_{at}"\nvoid f{at}() {{ {each}; }}\n' for at, each in enumerate(statements)
    )


def test_wrong_types_narrowing_and_views_of_temporaries_are_refused():
    refused, causes, allowed = zip(*CASES, strict=True)
    control = check_syntax(program(allowed), "-std=c++20", "-w")
    assert control.returncode == 0, control.stderr

    is_clang = "clang" in os.environ.get("CXX", "")
    errors = check_syntax(program(refused), "-std=c++20", "-w", *["-ferror-limit=0"] * is_clang)
    faulted = set(map(int, re.findall(r"^case_(\d+):1:", errors.stderr, re.MULTILINE)))
    assert [each for at, each in enumerate(refused) if at not in faulted] == []
    assert [cause for cause in causes if cause not in errors.stderr] == []


def test_an_older_standard_gets_one_error():
    headers = (SOURCE / "include").glob("sparsewalk/**/*.hpp")
    toolkits = {"thrust.hpp", "cusparse.hpp"}
    public = [each for each in headers if "detail" not in each.parts and each.name not in toolkits]
    errors = {each.name: check_syntax(f'#include "{each}"', "-std=c++17", "-E") for each in public}
    unguarded = "".join(
        f'#include "{each}"\n' for each in public if "needs C++20" not in errors[each.name].stderr
    )
    assert check_syntax(unguarded, "-std=c++17").returncode == 0
    whole = check_syntax("#include <sparsewalk/sparsewalk.hpp>", "-std=c++17")
    assert whole.stderr.count("error:") == 1
