/** Every image instruction on every type of image, valid or not. Mutation meets few of these pairs. */
import { bytesOf } from '../../scripts/fuzz/mutators/spirv.js';
import { numberOf } from '../../src/readers/spirv/grammar.ts';

const LEVEL = '2 %one';
const GRADIENTS = '4 %gradient %gradient';
const SAMPLING = ['', '1 %one', '16 %offset', '64 %zero', '128 %one'];
const EXPLICIT = [LEVEL, GRADIENTS, `10 %one %offset`, '66 %one %zero'];
const AT_TEXEL = ['', '2 %zero', '8 %offset', '64 %zero'];
const GATHERING = ['', '1 %one', LEVEL, '16 %offset', '64 %zero'];

const each = (instruction, options) => options.map((option) => `${instruction} ${option}`);

export const INSTRUCTIONS = [
  ...each('ImageSampleImplicitLod %Texel %result %combined %position', SAMPLING),
  ...each('ImageSampleExplicitLod %Texel %result %combined %position', EXPLICIT),
  ...each('ImageSampleDrefImplicitLod %float %result %combined %position %one', SAMPLING),
  ...each('ImageSampleDrefExplicitLod %float %result %combined %position %one', EXPLICIT),
  'ImageSampleProjImplicitLod %Texel %result %combined %position',
  'ImageSampleProjDrefImplicitLod %float %result %combined %position %one',
  ...each('ImageGather %Texel %result %combined %position %zero', GATHERING),
  ...each('ImageDrefGather %Texel %result %combined %position %one', GATHERING),
  ...each('ImageFetch %Texel %result %image %place', AT_TEXEL),
  ...each('ImageWrite %image %place %texel', AT_TEXEL),
  'ImageQuerySize %Size %result %image',
  'ImageQuerySizeLod %Size %result %image %zero',
  'ImageQueryLod %float2 %result %combined %position',
  'ImageQueryLevels %int %result %image',
  'ImageQuerySamples %int %result %image',
  'ImageTexelPointer %ToChannel %at %variable %place %zero; AtomicExchange %channel %result %at %device %zero %part',
  'ImageTexelPointer %ToInt %at %variable %place %zero; AtomicIAdd %int %result %at %device %zero %zero',
];

/** By `Dim`. */
const AXES = [1, 2, 3, 3, 2, 1];

/** `view` is the type that `OpSampledImage` claims. `format` 1 is `Rgba32f`. */
export const IMAGES = AXES.flatMap((_, dimension) =>
  [0, 1].flatMap((layered) =>
    [0, 1].flatMap((multisampled) =>
      [
        { channel: 'float' },
        { channel: 'float', depth: 1 },
        { channel: 'uint' },
        { channel: 'float', sampled: 2 },
        { channel: 'uint', sampled: 2 },
        { channel: 'uint', sampled: 2, format: 1 },
        { channel: 'uint', view: { channel: 'float' } },
        { channel: 'float', view: { depth: 1, multisampled: 1 - multisampled } },
      ].map((rest) => ({ dimension, layered, multisampled, depth: 0, sampled: 1, format: 0, ...rest })),
    ),
  ),
);

/** Opcodes by name, then numbers and ids in the order of the binary form. */
function assemble(text) {
  const ids = new Map();
  const wordOf = (token) => {
    if (!token.startsWith('%')) return Number(token);
    if (!ids.has(token)) ids.set(token, ids.size + 1);
    return ids.get(token);
  };
  const lines = text.split(/[\n;]/).map((line) => line.trim().split(/ +/));
  const list = lines.filter(([name]) => name).map(([name, ...rest]) => [numberOf('Op', name), ...rest.map(wordOf)]);
  return bytesOf([[0x07230203, 0x10300, 0, ids.size + 1, 0], ...list]);
}

const typeOf = ({ channel, dimension, depth, layered, multisampled, sampled, format }) =>
  `%${channel} ${dimension} ${depth} ${layered} ${multisampled} ${sampled} ${format}`;
const vectorOf = (scalar, count) => `%${scalar}${count > 1 ? count : ''}`;

/** A fragment shader that is `instruction`, and a sum that shows whether the result has the type that it claims. */
export function shaderOf(instruction, image) {
  const view = { ...image, ...image.view };
  const combines = instruction.includes('%combined');
  const { channel } = combines ? view : image;
  const axes = AXES[image.dimension];
  const size = vectorOf('int', (image.dimension === 3 ? 2 : axes) + image.layered);
  const [, type] = /(%\w+) %result/.exec(instruction) ?? [];
  const isFloat = (/Texel|channel/.test(type) ? channel : type)?.includes('float');
  const vectors = ['float', 'int', 'uint'].flatMap((scalar) =>
    [2, 3, 4].map((count) => `TypeVector %${scalar}${count} %${scalar} ${count}`),
  );
  return assemble(
    `Capability 1; MemoryModel 0 1; EntryPoint 4 %main 109
    Decorate %variable 33 0; Decorate %samplerVariable 33 1
    TypeVoid %void; TypeFunction %Main %void; TypeFloat %float 32; TypeInt %int 32 1; TypeInt %uint 32 0
    ${vectors.join('\n')}
    TypeImage %Image ${typeOf(image)}; TypePointer %ToImage 0 %Image; Variable %ToImage %variable 0
    TypeSampler %Sampler; TypePointer %ToSampler 0 %Sampler; Variable %ToSampler %samplerVariable 0
    TypePointer %ToChannel 11 %channel; TypePointer %ToInt 11 %int
    ${combines ? `TypeImage %View ${typeOf(view)}; TypeSampledImage %Combined %View` : ''}
    Constant %float %one 0x3f800000; Constant %int %zero 0; Constant %int %device 1
    ConstantNull %float4 %position; ConstantNull %int4 %place; ConstantNull %Texel %texel; ConstantNull %channel %part
    ConstantNull ${vectorOf('float', axes)} %gradient; ConstantNull ${vectorOf('int', axes)} %offset
    Function %void %main 0 %Main; Label %entry
    Load %Image %image %variable; Load %Sampler %sampler %samplerVariable
    ${combines ? 'SampledImage %Combined %combined %image %sampler' : ''}
    ${instruction}
    ${type ? `${isFloat ? 'FAdd' : 'IAdd'} ${type} %sum %result %result` : ''}
    Return; FunctionEnd`
      .replaceAll('%Texel', `%${channel}4`)
      .replaceAll('%channel', `%${channel}`)
      .replaceAll('%Size', size),
  );
}
