/** A program's own worker, which runs the case that it is sent. */
const cases = import('./library-cases.js');

onmessage = async ({ data: [name, inputs] }) => {
  try {
    postMessage({ result: await (await cases)[name](...inputs) });
  } catch (error) {
    postMessage({ failure: error.stack });
  }
};
