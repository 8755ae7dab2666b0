// The network inside a .vfm file as an ONNX graph, so that a peer runs the very same weights.

const ACTIVATIONS = { relu: "Relu", "hard-swish": "HardSwish" };
const [FLOAT, INTS, INT] = [1, 7, 2];

/** A stored matrix's weights as floats, an output at a time. */
function weightsOf({ inputs, weights, scales }) {
  const { buffer } = Uint8Array.from(weights);
  const whole =
    weights.length === inputs * scales.length ? new Int8Array(buffer) : new Int16Array(buffer);
  return Float32Array.from(whole, (weight, at) => weight * scales[Math.floor(at / inputs)]);
}

/** Gives the graph's `bytes`, the `side` of its input, and `input(rgba)`, which prepares one. */
export function exportNetwork(vfm, require) {
  const { decode } = require("cbor-x");
  const { network, side } = decode(decode(vfm).body).features.learned;
  const [node, initializer] = [[], []];

  function constant(values, dims) {
    const name = `constant${initializer.length}`;
    initializer.push({ name, dims, dataType: FLOAT, rawData: new Uint8Array(values.buffer) });
    return name;
  }
  function apply(opType, input, attribute = []) {
    node.push({ opType, input, attribute, output: [`value${node.length}`] });
    return node.at(-1).output[0];
  }
  function convolve(
    input,
    matrix,
    { size = 1, stride = 1, group = 1, weights = weightsOf(matrix) } = {},
  ) {
    const shape = [matrix.scales.length, matrix.inputs / size ** 2, size, size];
    const biases = constant(Float32Array.from(matrix.biases), [shape[0]]);
    return apply(
      "Conv",
      [input, constant(weights, shape), biases],
      [
        { name: "kernel_shape", type: INTS, ints: [size, size] },
        { name: "strides", type: INTS, ints: [stride, stride] },
        { name: "pads", type: INTS, ints: Array(4).fill(size >> 1) },
        { name: "group", type: INT, i: group },
      ],
    );
  }
  const activate = (input, activation) => apply(ACTIVATIONS[activation], [input]);

  const { stem } = network;
  // The file has colours innermost, and ONNX has them outermost.
  const weights = weightsOf(stem.filters).map(
    (_, at, all) => all[at - (at % 27) + (at % 9) * 3 + Math.floor((at % 27) / 9)],
  );
  let value = activate(
    convolve("pixels", stem.filters, { size: 3, stride: 2, weights }),
    stem.activation,
  );
  let channels = stem.filters.scales.length;
  for (const {
    expand,
    filters,
    stride,
    activation,
    excitation,
    project,
  } of network.stages.flat()) {
    let wide = expand ? activate(convolve(value, expand), activation) : value;
    const window = { size: Math.sqrt(filters.inputs), stride, group: filters.scales.length };
    wide = activate(convolve(wide, filters, window), activation);
    if (excitation) {
      const squeezed = activate(
        convolve(apply("GlobalAveragePool", [wide]), excitation.squeeze),
        "relu",
      );
      const slope = { name: "alpha", type: FLOAT, f: 1 / 6 };
      wide = apply("Mul", [
        wide,
        apply("HardSigmoid", [convolve(squeezed, excitation.gate)], [slope]),
      ]);
    }
    const narrow = convolve(wide, project);
    value =
      stride === 1 && channels === project.scales.length ? apply("Add", [narrow, value]) : narrow;
    channels = project.scales.length;
  }

  const tensor = (name, shape) => ({ name, type: { tensorType: { elemType: FLOAT, shape } } });
  const input = [tensor("pixels", { dim: [1, 3, side, side].map((dimValue) => ({ dimValue })) })];
  const graph = { name: "network", node, initializer, input, output: [tensor(value)] };
  const model = { irVersion: 8, opsetImport: [{ version: 17 }], graph };
  return {
    bytes: require("onnx-proto").onnx.ModelProto.encode(model).finish(),
    side,
    input: (rgba) =>
      Float32Array.from({ length: 3 * side * side }, (_, at) => {
        const colour = Math.floor(at / side ** 2);
        return (rgba[(at % side ** 2) * 4 + colour] - stem.mean[colour]) / stem.deviation[colour];
      }),
  };
}
