const layout = (body: string): string => `<!doctype html><main>${body}</main>`;

export function tagPage(tags: string[]): string {
  return layout(`
    <p>${tags.length} tags</p>
    <ul>${tags.map((tag) => `<li title="${tag}">${tag}</li>`).join('')}</ul>
  `);
}
