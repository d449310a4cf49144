/** Textures and rendering, which Heddle does not have. */
/** An interface that has no instances, because clients of the compute side still name it after `instanceof`. */
function emptyInterface(): new () => object {
  return class extends Object {
    constructor() {
      super();
      throw new TypeError('Illegal constructor');
    }
  };
}

export const GRAPHICS_INTERFACES = {
  GPUCanvasContext: emptyInterface(),
};
