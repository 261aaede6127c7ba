export default () => {
  throw new Error('UPSTREAM-TEXT from an adapter');
};
