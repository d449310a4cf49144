// An ordinary three.js scene, which knows nothing of Heddle.
import * as THREE from 'three/webgpu';

export async function createRenderer(options) {
  const renderer = new THREE.WebGPURenderer({ antialias: true, ...options });
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = THREE.ACESFilmicToneMapping;
  await renderer.init();
  return renderer;
}

/** A mipmapped sRGB texture whose colours are `paint(u, v)`. */
function paintTexture(paint, repeat) {
  const side = 256;
  const texels = new Uint8Array(4 * side * side).fill(255);
  for (let y = 0; y < side; y++)
    for (let x = 0; x < side; x++) texels.set(paint(x / side, y / side), 4 * (y * side + x));
  const texture = new THREE.DataTexture(texels, side, side);
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.repeat.set(repeat, repeat);
  texture.magFilter = THREE.LinearFilter;
  texture.minFilter = THREE.LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}

const tiles = (u, v) => (u < 0.5 === v < 0.5 ? [205, 200, 190] : [120, 130, 145]);

function wood(u, v) {
  const grain = 30 * Math.sin(40 * u + 3 * Math.sin(2 * Math.PI * v));
  return [190 + grain, 130 + grain, 70 + grain];
}

function mesh(geometry, material, position) {
  const made = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial(material));
  made.position.set(...position);
  made.castShadow = made.receiveShadow = true;
  return made;
}

function lights() {
  const sun = new THREE.DirectionalLight(0xfff2e0, 3);
  sun.position.set(4, 7, 4);
  sun.castShadow = true;
  sun.shadow.mapSize.set(1024, 1024);
  sun.shadow.normalBias = 0.03;
  const lamp = new THREE.PointLight(0x66aaff, 25);
  lamp.position.set(-3, 2.5, 2);
  return [sun, lamp, new THREE.HemisphereLight(0xbfd8ff, 0x40362c, 0.9)];
}

export function createScene(aspect) {
  const floor = mesh(new THREE.PlaneGeometry(16, 16), { map: paintTexture(tiles, 6), roughness: 0.8 }, [0, 0, 0]);
  floor.rotation.x = -Math.PI / 2;
  floor.castShadow = false;
  const knot = mesh(new THREE.TorusKnotGeometry(0.8, 0.27, 160, 24), { color: 0xd03a2a, roughness: 0.3 }, [0, 1.5, 0]);
  const crate = mesh(new THREE.BoxGeometry(1.4, 1.4, 1.4), { map: paintTexture(wood, 1) }, [-2.6, 0.7, 0.2]);
  const ball = mesh(
    new THREE.SphereGeometry(0.8, 48, 32),
    { color: 0x2f9e6e, roughness: 0.35, metalness: 0.3 },
    [2.5, 0.8, 0.6],
  );

  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x27344a);
  scene.add(floor, knot, crate, ball, ...lights());
  const camera = new THREE.PerspectiveCamera(40, aspect, 0.5, 40);
  camera.position.set(0.5, 3.6, 7.5);
  camera.lookAt(0, 1, 0);

  function animate(seconds) {
    knot.rotation.y = 0.3 + seconds;
    crate.rotation.y = 0.6 - seconds;
  }
  animate(0);
  return { scene, camera, animate };
}
