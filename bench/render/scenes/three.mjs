// The example's scene: physically based materials, textures, a shadow map and 4× multisampling.
import { createRenderer, createScene } from '../../../examples/three/scene.mjs';

// The benchmark draws each frame itself, so three.js's own loop is never called back.
Object.assign(globalThis, { self: globalThis, requestAnimationFrame: () => 0, cancelAnimationFrame() {} });

export async function prepare(device, canvas) {
  const renderer = await createRenderer({ canvas, device });
  const { scene, camera, animate } = createScene(canvas.width / canvas.height);
  return (pose) => {
    animate(pose);
    // Without this, three.js would keep the shadow map of the frame before.
    renderer.updateFrame();
    renderer.render(scene, camera);
  };
}
