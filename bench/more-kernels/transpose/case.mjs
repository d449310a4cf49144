// Matrix transposition through a padded tile of workgroup memory, four elements for each invocation.
export default function (scale, kit) {
  const [rows, columns] = [1500, 2000].map((side) => Math.ceil(side * Math.sqrt(scale)));
  return {
    size: `${rows}x${columns}`,
    workgroupSize: [32, 8],
    workgroups: [Math.ceil(columns / 32), Math.ceil(rows / 32)],
    buffers: {
      params: kit.uniform('u32 u32', rows, columns),
      source: kit.input(kit.random(21).floats(rows * columns)),
      transposed: kit.output(Float32Array, rows * columns),
    },
    reference({ source, transposed }) {
      for (let row = 0; row < rows; row++) {
        for (let column = 0; column < columns; column++)
          transposed[column * rows + row] = source[row * columns + column];
      }
    },
    check: (got, want) => kit.compare(got.transposed, want.transposed),
  };
}
