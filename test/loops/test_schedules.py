"""Kernels large enough for tiles, slices, panels and threads, against NumPy.

Operands are small integers, so that every order of summation gives the same bits.
"""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from scipy import io, sparse

TYPES = {"float32": "f32", "float64": "f64", "int32": "i32", "int8": "i8", "bool": "i1"}
# More threads than cores make more chunks.
SETTINGS = [
    (3, []),
    (3, ["--freeze"]),
    (1, ["--freeze", "--cpu", "x86-64"]),
    (2, ["--freeze", "--target", "aarch64-linux-gnu"]),
]
TWO_OF_FOUR = (
    "#sparse_tensor.encoding<{ map = (i, j) ->"
    " (i : dense, j floordiv 4 : dense, j mod 4 : structured[2, 4]) }>"
)
random = np.random.default_rng(7)


def dense(*shape, dtype=np.float32):
    return random.integers(-3, 4, shape).astype(dtype)


def matrix(rows, columns, mean_length, dtype=np.float32):
    """Rows of very different lengths, with empty ones among them."""
    lengths = np.minimum(random.geometric(1 / (mean_length + 1), rows) - 1, columns)
    ranks = random.random((rows, columns)).argsort(1)
    values = random.choice([-2, -1, 1, 2, 3], (rows, columns)) * (ranks < lengths[:, None])
    return sparse.csr_matrix(values.astype(dtype))


def type_of(value, is_dynamic=False):
    sizes = "".join("?x" if is_dynamic else f"{size}x" for size in value.shape)
    return f"tensor<{sizes}{TYPES[value.dtype.name]}>"


class Model:
    """A function whose values are kept both as text and as arrays."""

    def __init__(self, is_dynamic=False):
        self.is_dynamic = is_dynamic
        self.arguments, self.lines, self.results, self.flags, self.arrays = [], [], [], [], {}

    def type(self, name):
        return type_of(self.arrays[name], self.is_dynamic)

    def name(self, array):
        self.arrays[f"%v{len(self.arrays)}"] = array
        return next(reversed(self.arrays))

    def argument(self, array, form="csr"):
        if sparse.issparse(array):
            self.flags += ["--sparse", f"{len(self.arguments)}={form}"]
        self.arguments.append(self.name(array))
        return self.arguments[-1]

    def op(self, text, operands, array):
        name = self.name(array)
        types = ", ".join(map(self.type, operands))
        self.lines.append(f"{name} = stablehlo.{text} : ({types}) -> {self.type(name)}")
        return name

    def constant(self, array):
        name = self.name(array)
        bits = array.tobytes().hex()
        self.lines.append(f'{name} = stablehlo.constant dense<"0x{bits}"> : {self.type(name)}')
        return name

    def dot(self, a, b, left=1, right=0):
        x, y = self.arrays[a], self.arrays[b]
        with np.errstate(invalid="ignore"):
            product = (x if left else x.T) @ (y.T if right else y)
        text = f"dot_general {a}, {b}, contracting_dims = [{left}] x [{right}]"
        return self.op(text, [a, b], product)

    def binary(self, kind, a, b, array):
        return self.op(f"{kind} {a}, {b}", [a, b], array)

    def reduce(self, kind, a, dimensions, array):
        zero = self.constant(np.zeros((), array.dtype))
        text = f"reduce({a} init: {zero}) applies stablehlo.{kind} across dimensions = {dimensions}"
        return self.op(text, [a, zero], array)

    def broadcast(self, a, dimensions, shape):
        array = self.arrays[a].toarray() if sparse.issparse(self.arrays[a]) else self.arrays[a]
        sizes = [size if axis in dimensions else 1 for axis, size in enumerate(shape)]
        text = f"broadcast_in_dim {a}, dims = {dimensions}"
        return self.op(text, [a], np.broadcast_to(array.reshape(sizes), shape))

    def times(self, a, b):
        return self.binary("multiply", a, b, self.arrays[a] * self.arrays[b])

    def splat(self, value, shape):
        return self.broadcast(self.constant(np.array(value)), [], shape)

    def band(self, first, second, reach, shape):
        places = []
        for axis in first, second:
            place = np.broadcast_to(np.indices(shape, np.int32, sparse=True)[axis], shape)
            places.append(self.op(f"iota dim = {axis}", [], place))
            self.lines[-1] = self.lines[-1].replace("() -> ", "")
        gap = self.binary("subtract", *places, np.subtract(*map(self.arrays.get, places)))
        distance = self.op(f"abs {gap}", [gap], abs(self.arrays[gap]))
        limit = self.splat(np.int32(reach), shape)
        return self.binary("compare LE,", distance, limit, self.arrays[distance] <= reach)

    def where(self, mask, a):
        array = self.arrays[a]
        names = [mask, a, self.splat(array.dtype.type(0), array.shape)]
        return self.op(f"select {', '.join(names)}", names, array * self.arrays[mask])

    def transpose(self, a, order):
        return self.op(f"transpose {a}, dims = {order}", [a], self.arrays[a].transpose(order))

    def concatenate(self, axis, *names):
        arrays = [self.arrays[name] for name in names]
        if sparse.issparse(arrays[0]):
            array = (sparse.hstack if axis else sparse.vstack)(arrays, "csr")
        else:
            array = np.concatenate(arrays, axis)
        return self.op(f"concatenate {', '.join(names)}, dim = {axis}", names, array)

    def fold(self, kind, a, axis):
        terms = self.arrays[a]
        array = terms.sum(axis, terms.dtype) if kind == "add" else terms.max(axis, initial=0)
        return self.reduce(kind, a, [axis], array)

    def give(self, *names, form="csr"):
        for name in names:
            if sparse.issparse(self.arrays[name]):
                self.flags += ["--sparse", f"result{len(self.results)}={form}"]
            self.results.append(name)

    def text(self):
        signature = ", ".join(f"{name}: {self.type(name)}" for name in self.arguments)
        types = ", ".join(map(self.type, self.results))
        body = "\n".join([*self.lines, f"return {', '.join(self.results)} : {types}"])
        return f"func.func @main({signature}) -> ({types}) {{\n{body}\n}}"


def add_random_nest(model):
    """Operands over random subsets of some loops, combined, masked and reduced."""
    while True:
        shape = random.choice([2, 5, 8, 17, 33, 70, 130, 300, 1100], random.integers(2, 5))
        if 2e4 < shape.prod() < 3e6:
            break
    shape, dtype = tuple(map(int, shape)), random.choice([np.float32, np.float64, np.int32])

    def operand(shape):
        rank = min(len(shape), random.choice([1, 2, 2, 2, 3]))
        axes = sorted(random.permutation(len(shape))[:rank].tolist())
        sizes = [shape[axis] for axis in axes]
        if rank == 2 and random.random() < 0.5:
            form = random.choice(["csr", "csr", "csr", "csc", "coo", "dcsr", "bsr2x3", "bsr4x4"])
            entries = matrix(*sizes, sizes[1] * random.choice([0.02, 0.2]), dtype)
            return model.broadcast(model.argument(entries, form), axes, shape)
        order = random.permutation(rank).tolist()
        name = model.argument(dense(*(sizes[order.index(k)] for k in range(rank)), dtype=dtype))
        return model.broadcast(model.transpose(name, order), axes, shape)

    kinds = {"multiply": np.multiply, "add": np.add, "maximum": np.maximum}
    value = model.times(operand(shape), operand(shape))
    for step in random.choice(["fold", "combine", "band", "transpose"], 5, p=[0.4, 0.4, 0.1, 0.1]):
        shape = model.arrays[value].shape
        if step == "fold" and shape:
            value = model.fold(
                random.choice(["add", "add", "maximum"]), value, int(random.integers(len(shape)))
            )
        elif step == "combine" and shape:
            kind, other = random.choice(["multiply", *kinds]), operand(shape)
            value = model.binary(
                kind, value, other, kinds[kind](*map(model.arrays.get, (value, other)))
            )
        elif step == "band" and len(shape) > 1:
            value = model.where(model.band(*random.permutation(len(shape))[:2], 3, shape), value)
        elif step == "transpose" and shape:
            value = model.transpose(value, random.permutation(len(shape)).tolist())
        # Larger sums would be rounded.
        if abs(model.arrays[value]).max() > 2000:
            break
    model.give(value)


class Schedules(unittest.TestCase):
    def check(self, model, settings=SETTINGS, most_bytes="unlimited"):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "model.mlir").write_text(model.text())
        command = [
            "prlimit",
            f"--as={most_bytes}",
            os.environ["SPCC"],
            "run",
            "model.mlir",
            *model.flags,
        ]
        paths = {
            name: folder / f"{name[1:]}.{'mtx' if sparse.issparse(array) else 'npy'}"
            for name, array in model.arrays.items()
        }
        for name in model.arguments:
            write = io.mmwrite if paths[name].suffix == ".mtx" else np.save
            write(str(paths[name]), model.arrays[name])
            command += ["--input", paths[name]]
        for name in model.results:
            command += ["--output", paths[name]]
        for threads, flags in settings:
            environment = {**os.environ, "SPCC_NUM_THREADS": str(threads)}
            subprocess.run([*command, *flags], cwd=folder, env=environment, check=True)
            for name in model.results:
                with self.subTest(flags=flags, result=name, type=model.type(name)):
                    self.compare(paths[name], model.arrays[name])

    def compare(self, path, expected):
        if not sparse.issparse(expected):
            return np.testing.assert_array_equal(np.load(path), expected)
        entries = io.mmread(str(path))
        order = entries.row.astype(np.int64) * entries.shape[1] + entries.col
        self.assertTrue((np.diff(order) > 0).all())
        difference = sparse.coo_matrix(entries.tocsr() - expected)
        self.assertEqual(np.count_nonzero(difference.data), 0)

    def setUp(self):
        global random
        random = np.random.default_rng(7)

    def test_random_nests(self):
        """SPCC_SEEDS=FIRST,END tries other programs."""
        global random
        for seed in range(*map(int, os.environ.get("SPCC_SEEDS", "0,6").split(","))):
            random, model = np.random.default_rng(seed), Model()
            for _ in range(4):
                add_random_nest(model)
            with self.subTest(seed=seed):
                self.check(model, [SETTINGS[(0, 1, 1, 2, 1, 3)[seed % 6]]])

    def test_products_of_each_width(self):
        for a in matrix(1501, 700, 5), matrix(203, 1100, 150):
            model = Model()
            left = model.argument(a)
            for shape in (), (3,), (16,), (75,):
                x = dense(a.shape[1], *shape)
                # Padding reads column zero, and must not spread what it finds.
                x[0] = np.inf
                model.give(model.dot(left, model.argument(x)))
            self.check(model)

    def test_products_in_other_formats_and_types(self):
        model = Model()
        for form, dtype in ("csc", np.float32), ("coo", np.float64), ("bsr2x3", np.int32):
            a = model.argument(matrix(601, 502, 9, dtype), form)
            model.give(model.dot(a, model.argument(dense(502, dtype=dtype))))
            model.give(model.dot(a, model.argument(dense(601, 10, dtype=dtype)), left=0))
        self.check(model)

    def test_rows_of_a_block_go_in_step(self):
        for is_dynamic, forms in (False, ["4x4", "3x3", "16x2", "1x20", "6x1"]), (True, ["4x3"]):
            model = Model(is_dynamic)
            for form in forms:
                a = model.argument(matrix(605, 403, 9), f"bsr{form}")
                for shape in (), (43,):
                    model.give(model.dot(a, model.argument(dense(403, *shape))))
            self.check(model, [SETTINGS[0], *SETTINGS[2:]])

    def test_threads_share_one_row_of_blocks(self):
        model, a, x = Model(), matrix(4, 60_000, 20_000), dense(60_000)
        text = f"slice {model.argument(a, 'bsr4x4')} [3:4, 0:60000]"
        row = model.op(text, model.arguments, a[3].toarray())
        row = model.op(f"reshape {row}", [row], model.arrays[row][0])
        terms = model.times(row, model.argument(x))
        model.give(model.reduce("add", terms, [0], model.arrays[terms].sum()))
        self.check(model, SETTINGS[:1])

    def test_reductions_of_an_entry_read_its_value(self):
        model, shape, a = Model(), (300, 200, 12), matrix(300, 200, 9)
        left = model.argument(a)
        wide = model.broadcast(left, [0, 1], shape)
        other = model.broadcast(model.argument(dense(200, 12)), [1, 2], shape)
        larger = np.maximum(model.arrays[wide], model.arrays[other])
        sums = model.fold("add", model.binary("maximum", wide, other, larger), 2)
        terms = model.binary("multiply", left, sums, a.toarray() * model.arrays[sums])
        model.give(model.fold("add", terms, 1))
        self.check(model, SETTINGS[:2])

    def test_two_of_four(self):
        model = Model()
        for columns in 400, 402:
            kept = random.random((203, 101, 4)).argsort(2) < 2
            a = sparse.csr_matrix(((dense(203, 101, 4) + 4) * kept).reshape(203, -1)[:, :columns])
            left = model.argument(a, TWO_OF_FOUR)
            for shape in (), (43,):
                model.give(model.dot(left, model.argument(dense(columns, *shape))))
        self.check(model)

    def test_lists_of_rows(self):
        model = Model()
        for form in "coo", "dcsr":
            for length in 2, 30:
                a = model.argument(matrix(700, 300, length), form)
                model.give(model.dot(a, model.argument(dense(300))))
        self.check(model, [SETTINGS[0], (2, ["--target", "aarch64-linux-gnu"])])

    def test_threads_scatter_into_copies(self):
        model, a = Model(), matrix(3000, 200, 30)
        left = model.argument(a)
        model.give(model.dot(left, model.argument(dense(3000)), left=0))
        model.give(model.dot(left, model.argument(dense(3000, 19)), left=0))
        model.give(model.reduce("maximum", left, [0], np.maximum(a.toarray().max(0), 0)))
        self.check(model, SETTINGS[:2])

    def test_operands_and_results_beyond_the_cache(self):
        model, cells = Model(), random.integers(0, 52_000, (2, 200_000))
        a = sparse.csr_matrix((dense(200_000), tuple(cells)), (52_000, 52_000))
        model.give(model.dot(model.argument(a), model.argument(dense(52_000, 32))))
        self.check(model, SETTINGS[:2])

    def test_lanes_along_the_rows_of_a_dense_operand(self):
        model, a, x = Model(), matrix(90, 70, 5), dense(90, 70)
        product = sparse.csr_matrix(a.multiply(x))
        terms = model.binary("multiply", model.argument(a, "csc"), model.argument(x), product)
        model.give(model.reduce("add", terms, [0], product.toarray().sum(0)))
        self.check(model)

    def test_stencils(self):
        model, offsets = Model(), [-40, -1, 0, 1, 40]
        a = sparse.csr_matrix(sparse.spdiags(dense(5, 3000) + 4, offsets, 3000, 3000))
        a.data[::701] = 0
        a.eliminate_zeros()
        product = model.dot(model.argument(a), x := model.argument(dense(3000)))
        model.give(model.binary("add", product, x, model.arrays[product] + model.arrays[x]))
        self.check(model)

    def test_dynamic_shapes(self):
        model = Model(is_dynamic=True)
        a, x = model.argument(matrix(300, 900, 80)), model.argument(dense(900, 43))
        product = model.dot(a, x)
        model.give(product, model.dot(a, model.argument(dense(900))), model.dot(product, x, 1, 1))
        self.check(model)

    def test_epilogues_wait_for_the_last_panel(self):
        model, a, x, bias = Model(), matrix(260, 800, 200), dense(800, 64), dense(260, 64)
        left = model.argument(a)
        product = model.dot(left, model.argument(x))
        model.give(model.binary("maximum", product, model.argument(bias), np.maximum(a @ x, bias)))
        model.give(model.reduce("maximum", left, [1], np.maximum(a.toarray().max(1), 0)))
        self.check(model)

    def test_kernels_that_share_a_visit_of_rows(self):
        model, a, x = Model(), matrix(9001, 300, 4), dense(300, 20)
        left = model.argument(a)
        squares = model.binary("multiply", left, left, a.multiply(a))
        hidden = model.dot(squares, model.argument(x))
        scores = model.dot(hidden, model.argument(dense(20, 6)))
        model.give(squares, model.reduce("add", scores, [1], model.arrays[scores].sum(1)))
        # This one needs all rows of what comes before.
        model.give(model.dot(left, model.dot(left, scores, left=0)), hidden, scores)
        self.check(model)

    def test_pruned_constants_spread_infinities(self):
        model, weights = Model(), matrix(400, 300, 45).toarray()
        finite, infinite = dense(300, 150), dense(300, 9)
        infinite[7, 2] = np.inf
        left = model.constant(weights)
        model.give(*(model.dot(left, model.argument(x)) for x in (finite, infinite)))
        model.give(model.dot(model.argument(dense(37, 400)), left))
        self.check(model, SETTINGS[1:])

    def test_sampled_products(self):
        model = Model()
        short, long, far = matrix(900, 800, 6), matrix(150, 800, 200), matrix(900, 9000, 12)
        for a, width in (short, 70), (long, 70), (short, 3), (long, 20), (far, 32):
            u, v = dense(a.shape[0], width), dense(a.shape[1], width)
            product = model.dot(model.argument(u), model.argument(v), right=1)
            model.give(model.binary("multiply", model.argument(a), product, a.multiply(u @ v.T)))
        self.check(model)

    def test_unions(self):
        model = Model()
        for dtype in np.float32, np.float64, np.int8:
            a, b, c = (matrix(700, 3000, length, dtype) for length in (3, 40, 400))
            names = [*map(model.argument, (a, b, c))]
            difference = model.binary("subtract", names[0], names[1], a - b)
            model.give(model.binary("maximum", difference, names[2], (a - b).maximum(c)))
            # This map needs its coordinates.
            scales = dense(3000, dtype=dtype)
            factor = model.broadcast(model.argument(scales), [1], a.shape)
            total = model.binary("add", *names[1:], b + c)
            model.give(model.binary("multiply", total, factor, (b + c).multiply(scales)))
        self.check(model, SETTINGS[1:])

    def test_unions_of_very_long_rows(self):
        model = Model()
        for columns in 1 << 24, 1 << 29, (1 << 31) - 1:
            cells = random.integers(0, (40, columns), (900, 2))
            cells[450] = 39, columns - 1
            a, b = (
                sparse.csr_matrix((dense(600), tuple(part.T)), (40, columns))
                for part in (cells[:600], cells[300:])
            )
            model.give(model.binary("add", model.argument(a), model.argument(b), a + b))
        self.check(model, SETTINGS[:1])

    def test_matrices_of_blocks(self):
        for is_dynamic in False, True:
            model = Model(is_dynamic)
            for dtype, forms in [
                (np.float32, ["csr"] * 4),
                (np.float64, ["csc"] * 4),
                (np.int32, ["coo"] * 4),
                (np.int8, ["coo", "csc", "dcsr", "bsr2x3"]),
            ]:
                shapes = (900, 700, 40), (900, 301, 5), (411, 401, 90), (411, 600, 2)
                blocks = [matrix(*shape, dtype) for shape in shapes]
                a, b, c, d = map(model.argument, blocks, forms)
                doubled = model.binary("add", b, b, 2 * blocks[1])
                rows = model.concatenate(1, a, doubled), model.concatenate(1, c, d)
                whole = model.concatenate(0, *rows)
                form = "coo" if forms[0] == "coo" else "csr"
                model.give(model.concatenate(0, a, a, a), whole, form=form)
                model.give(model.dot(whole, model.argument(dense(1001, dtype=dtype))))
            self.check(model, SETTINGS[:1])

    def test_tensors_side_by_side(self):
        model = Model()
        cells = matrix(7 * 300, 200, 30).toarray().reshape(7, 300, 200)
        a, zero = model.argument(cells), model.constant(np.float32(0))
        levels = "(i, j, k) -> (i : dense, j : dense, k : compressed), posWidth = 64, crdWidth = 64"
        form = f"#sparse_tensor.encoding<{{ map = {levels} }}>"
        for place in "0", "result0", "result2":
            model.flags += ["--sparse", f"{place}={form}"]
        edges = "low = [1, 20, 3], high = [2, 0, 9], interior = [0, 0, 0]"
        padded = np.pad(cells, [(1, 2), (20, 0), (3, 9)])
        model.give(model.op(f"pad {a}, {zero}, {edges}", [a, zero], padded))
        for axis in range(3):
            model.give(model.concatenate(axis, a, model.splat(np.float32(0), cells.shape), a))
        self.check(model, SETTINGS[:1])

    def test_sparse_products_sort_rows_of_each_length(self):
        model = Model()
        levels = "map = (i, j) -> (i : dense, j : compressed)"
        for dtype, width in (np.float32, 32), (np.int32, 64), (np.float64, 16), (np.int8, 32):
            for spread in 1, 12:
                a, b = matrix(300, 400, 8, dtype), matrix(400, 5000, 12, dtype)
                b = sparse.csr_matrix((b.data, b.indices * spread, b.indptr), (400, 5000 * spread))
                product = model.dot(model.argument(a), model.argument(b))
                form = f"#sparse_tensor.encoding<{{ {levels}, crdWidth = {width} }}>"
                model.give(product, form=form)
        self.check(model, [*SETTINGS[2:], (3, ["--storage", "runtime"])])

    def test_threads_insert_entries_through_the_runtime(self):
        model = Model()
        for dtype in np.float32, np.int8:
            a, b = (matrix(900, 700, 60, dtype) for _ in range(2))
            names = model.argument(a), model.argument(b)
            model.give(model.binary("multiply", *names, a.multiply(b)))
            model.give(model.op(f"slice {names[0]} [5:800:2, 9:600]", names[:1], a[5:800:2, 9:600]))
        self.check(model, [(3, ["--storage", "runtime"])])

    def test_masked_sums(self):
        model, a = Model(), matrix(900, 900, 14).tolil()
        # Short rows search this one.
        a[5], a[:, 5] = dense(900), dense(900, 1)
        a = a.tocsr()
        name = model.argument(a)
        masked = model.binary("multiply", model.dot(name, name), name, (a @ a).multiply(a))
        model.give(model.reduce("add", masked, [0, 1], model.arrays[masked].sum()), masked)
        self.check(model)

    def test_operands_that_change_from_row_to_row_are_not_packed(self):
        model, shape = Model(), (30, 30, 200, 100)
        x = model.broadcast(model.argument(dense(30, 200, 100)), [1, 2, 3], shape)
        y = model.broadcast(model.argument(dense(30, 200, 100)), [0, 2, 3], shape)
        model.give(model.fold("add", model.times(x, y), 2))
        self.check(model, SETTINGS[:1])

    def test_rows_keep_their_own_range_of_a_band(self):
        model, x, w = Model(), dense(40, 200), dense(200, 40, 100)
        full = np.tensordot(x, w, 1)
        names = [model.argument(x), model.argument(w)]
        product = model.op(
            f"dot_general {', '.join(names)}, contracting_dims = [1] x [0]", names, full
        )
        mask = model.band(0, 1, 0, full.shape)
        model.give(model.where(mask, product))
        self.check(model, SETTINGS[:1])

    def test_reductions_inside_a_sparse_one(self):
        model, shape = Model(), (400, 20, 128, 4)
        a = model.broadcast(model.argument(matrix(400, 20, 2)), [0, 1], shape[:3])
        y = model.broadcast(model.argument(dense(400, 4)), [0, 3], shape)
        for dimensions in [1, 2], [1, 2, 3]:
            x = model.argument(dense(*(shape[axis] for axis in dimensions)))
            terms = model.times(model.broadcast(x, dimensions, shape), y)
            model.give(model.fold("add", model.times(a, model.fold("maximum", terms, 3)), 1))
        self.check(model, SETTINGS[:2])

    def test_dynamic_dimensions_need_no_workspace_of_their_length(self):
        model, size = Model(is_dynamic=True), 2_000_000_000
        b = sparse.csr_matrix((dense(3) + 4, ([0, 1, 1], [size - 1, 5, size - 1])), (2, size))
        expected = sparse.csr_matrix(
            ([b.data[1], b.data[0] + b.data[2]], [5, size - 1], [0, 2]), (1, size)
        )
        names = [model.argument(sparse.csr_matrix(np.ones((1, 2), np.float32))), model.argument(b)]
        model.give(model.op(f"dot {', '.join(names)}", names, expected))
        self.check(model, SETTINGS[:1], most_bytes=4 << 30)

    def test_dense_products_and_transposes(self):
        model, x = Model(), dense(101, 530)
        a = model.argument(x)
        model.give(model.dot(a, model.argument(dense(530, 77))))
        model.give(model.dot(a, model.argument(dense(45, 530)), right=1))
        model.give(model.dot(a, model.argument(dense(101, 19)), left=0))
        model.give(model.op(f"transpose {a}, dims = [1, 0]", [a], x.T))
        self.check(model, SETTINGS[1:])


if __name__ == "__main__":
    unittest.main()
