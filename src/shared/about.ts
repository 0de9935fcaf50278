// Sentences are written for a phone. A folder that stands in for one is called a folder.

const PHRASE = String.raw`\b([Oo]n )?([Tt]he whole|[Tt]he|[Tt]his) phone\b`;

export function isFolder(phoneId: string): boolean {
  return /^(folder|volume):/.test(phoneId);
}

/** The text, as it is said of this phone or folder. `names` are parts of it that must stay as they are. */
export function about(phoneId: string | undefined, text: string, names: readonly string[] = []): string {
  if (phoneId === undefined || !isFolder(phoneId) || !text.includes('phone')) return text;
  const kept = names
    .filter((name) => new RegExp(PHRASE).test(name))
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return text.replace(new RegExp([...kept, PHRASE].join('|'), 'g'), (found, on, article) => {
    if (article === undefined) return found;
    return `${on === undefined ? '' : on === 'On ' ? 'In ' : 'in '}${article} folder`;
  });
}
