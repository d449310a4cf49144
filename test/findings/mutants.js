/**
 * Each barrier and guard of the benchmark's kernels, with what goes wrong without it, as read from the source. A finding
 * is `variable line` for an access out of bounds, and `variable line/line` for a race.
 *
 * Every barrier is needed. Left out are loops' conditions, without which nothing ends, and two tests that guard no
 * memory in `histogram`: `count > 0` only saves an atomic, and the conversion to unsigned already stops at 0.
 */
const change = (line, text, replacement, ...findings) => ({ line, text, replacement, findings });
const barrier = (line, ...findings) => change(line, /\w*[bB]arrier\(\w*\);/, '', ...findings);
const never = (line, condition, ...findings) => change(line, condition, 'false', ...findings);
const always = (line, condition, ...findings) => change(line, condition, 'true', ...findings);

/** An invocation past the end of a row writes into the next row, or after the last. */
const pastRow = (variable, line) => [`${variable} ${line}`, `${variable} ${line}/${line}`];

export const WGSL_MUTANTS = {
  'black-scholes': [never(24, 'i >= market.count', 'spots 27', 'strikes 28', 'years 29', 'prices 35')],
  blur: [
    change(12, 'clamp(position, vec2i(0), params.size - 1)', 'position', 'source 13'),
    never(19, 'p.x >= params.size.x', ...pastRow('blurred', 29)),
    never(19, 'p.y >= params.size.y', 'blurred 29'),
  ],
  histogram: [
    change(16, 'f32(BINS - 1u)', '1e9', 'localCounts 29'),
    barrier(26, 'localCounts 25/29'),
    barrier(31, 'localCounts 29/33'),
  ],
  life: [
    change(10, ' % grid.size.y', '', 'current 10'),
    change(10, ' % grid.size.x', '', 'current 10'),
    never(15, 'gid.x >= grid.size.x', ...pastRow('next', 26)),
    never(15, 'gid.y >= grid.size.y', 'next 26'),
  ],
  mandelbrot: [never(17, 'any(gid.xy >= view.size)', ...pastRow('iterations', 29))],
  'matmul-naive': [never(16, 'row >= dims.m', 'a 21', 'c 23'), never(16, 'col >= dims.n', 'b 21', ...pastRow('c', 23))],
  'matmul-tiled': [
    always(18, 'row < dims.m', 'a 19'),
    always(18, 'col < dims.k', 'a 19'),
    always(25, 'row < dims.k', 'b 26'),
    always(25, 'col < dims.n', 'b 26'),
    barrier(41, 'tileA 39/43', 'tileB 40/43'),
    barrier(45, 'tileA 39/43', 'tileB 40/43'),
    always(48, 'row < dims.m', 'c 49'),
    always(48, 'col < dims.n', ...pastRow('c', 49)),
  ],
  nbody: [never(21, 'i >= params.count', 'bodies 24', 'velocities 29', 'velocities 30', 'moved 31')],
  raymarch: [
    never(89, 'gid.x >= camera.size.x', ...pastRow('image', 95)),
    never(89, 'gid.y >= camera.size.y', 'image 95'),
  ],
  reduce: [
    always(20, 'gid.x < params.n', 'values 21'),
    barrier(24, 'scratch 23/28'),
    always(27, 'lid < stride', 'scratch 28', 'scratch 28/28'),
    barrier(30, 'scratch 28/28'),
    always(33, 'lid == 0u', 'sums 34/34'),
  ],
  saxpy: [never(13, 'i >= params.n', 'x 16', 'y 16')],
  scan: [
    barrier(18, 'scratch 16/20', 'scratch 20/23'),
    always(19, 'lid >= offset', 'scratch 20'),
    barrier(22, 'scratch 20/23'),
    always(35, 'gid.x < params.n', 'values 36'),
    always(39, 'gid.x < params.n', 'prefixes 40'),
    always(42, 'lid == WORKGROUP_SIZE - 1u', 'totals 43/43'),
  ],
  sha256: [never(56, 'i >= params.count', 'messages 61', 'digests 71')],
  skinning: [never(30, 'i >= params.count', 'vertices 33', 'skinned 37')],
  softmax: [
    barrier(22, 'scratch 21/25'),
    always(24, 'lid < stride', 'scratch 25', 'scratch 25/25'),
    barrier(27, 'scratch 25/25', 'scratch 25/29'),
    barrier(30, 'scratch 29/36'),
    barrier(37, 'scratch 36/40'),
    always(39, 'lid < stride', 'scratch 40', 'scratch 40/40'),
    barrier(42, 'scratch 40/40', 'scratch 40/44'),
  ],
  spmv: [never(15, 'row >= params.rows', 'rowStarts 18', 'rowStarts 20', 'y 23')],
};

export const OPENCL_MUTANTS = {
  'black-scholes': [never(19, 'i >= market->count', 'spots 20', 'strikes 21', 'years 22', 'prices 28')],
  blur: [
    change(7, 'clamp(position, (int2)(0), size - 1)', 'position', 'source 8'),
    never(14, 'p.x >= params->size.x', ...pastRow('blurred', 22)),
    never(14, 'p.y >= params->size.y', 'blurred 22'),
  ],
  histogram: [
    change(10, '(float)(BINS - 1)', '1e9f', 'local_counts 21'),
    barrier(18, 'local_counts 17/21'),
    barrier(23, 'local_counts 21/25'),
  ],
  life: [
    change(6, ' % size.y', '', 'current 6'),
    change(6, ' % size.x', '', 'current 6'),
    never(12, 'x >= size.x', ...pastRow('next', 18)),
    never(12, 'y >= size.y', 'next 18'),
  ],
  mandelbrot: [never(14, 'any(gid >= view->size)', ...pastRow('iterations', 22))],
  'matmul-naive': [never(9, 'row >= dims->m', 'a 12', 'c 14'), never(9, 'col >= dims->n', 'b 12', ...pastRow('c', 14))],
  'matmul-tiled': [
    always(8, 'row < rows', 'a 8', 'b 8'),
    always(8, 'col < cols', 'a 8', 'b 8'),
    barrier(24, 'tile_a 22/26', 'tile_b 23/26'),
    barrier(28, 'tile_a 22/26', 'tile_b 23/26'),
    always(31, 'row < dims->m', 'c 31'),
    always(31, 'col < dims->n', ...pastRow('c', 31)),
  ],
  nbody: [never(17, 'i >= params->count', 'bodies 18', 'velocities 23', 'velocities 24', 'moved 25')],
  raymarch: [
    never(76, 'gid.x >= camera->size.x', ...pastRow('image', 80)),
    never(76, 'gid.y >= camera->size.y', 'image 80'),
  ],
  reduce: [
    always(11, 'gid < params->n', 'values 11'),
    barrier(12, 'scratch 11/15'),
    always(15, 'lid < stride', 'scratch 15', 'scratch 15/15'),
    barrier(16, 'scratch 15/15'),
    always(19, 'lid == 0', 'sums 19/19'),
  ],
  saxpy: [never(8, 'i >= params->n', 'x 9', 'y 9')],
  scan: [
    barrier(11, 'scratch 9/12', 'scratch 12/14'),
    always(12, 'lid >= offset', 'scratch 12'),
    barrier(13, 'scratch 12/14'),
    always(24, 'gid < params->n', 'values 24'),
    always(26, 'gid < params->n', 'prefixes 26'),
    always(27, 'lid == WORKGROUP_SIZE - 1', 'totals 27/27'),
  ],
  sha256: [never(48, 'i >= params->count', 'messages 51', 'digests 59')],
  skinning: [never(30, 'i >= params->count', 'vertices 31', 'skinned 33', 'skinned 34')],
  softmax: [
    barrier(17, 'scratch 16/19'),
    always(19, 'lid < stride', 'scratch 19', 'scratch 19/19'),
    barrier(20, 'scratch 19/19', 'scratch 19/22'),
    barrier(23, 'scratch 22/29'),
    barrier(30, 'scratch 29/32'),
    always(32, 'lid < stride', 'scratch 32', 'scratch 32/32'),
    barrier(33, 'scratch 32/32', 'scratch 32/35'),
  ],
  spmv: [never(8, 'row >= params->rows', 'row_starts 9', 'row_starts 11', 'y 14')],
};
