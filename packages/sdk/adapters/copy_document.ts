import type { CopyDocumentAdapter } from '../generated/library.js';

export default (async ({ id, title }, { call }) => {
  const { text } = await call('read_document', { id });
  return call('create_document', { title, text });
}) satisfies CopyDocumentAdapter;
