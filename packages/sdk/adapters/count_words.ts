import type { CountWordsAdapter } from '../generated/library.js';

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

export default (async ({ id }, { client }) => {
  const { text } = await client.request<{ text: string }>({ path: '/documents/{id}', params: { id } });
  return { words: [...segmenter.segment(text)].filter((segment) => segment.isWordLike).length };
}) satisfies CountWordsAdapter;
