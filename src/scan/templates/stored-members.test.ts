import { expect, test } from 'vitest';
import { snapshotOf } from '../../../test/sources.ts';
import { scanSnapshot } from '../scan.ts';

async function rawTags(files) {
  const { findings } = await scanSnapshot(snapshotOf(files));
  return findings.filter(({ ruleId }) => ruleId === 'escaping-disabled');
}

const flask = (name, statement) => `from flask import Flask, request
app = Flask(__name__)

@app.post("/")
def ${name}():
    ${statement}
`;
const SAVES = 'db.add(Note(\n        owner=1,\n        story=request.form["story"],\n    ))';

test.each([
  ['the record that a request fills', 'add', SAVES, '{{ note.story|safe }}', 1],
  ['each of a list of them', 'add', SAVES, '{% for n in notes %}\n{{ n.story|safe }}{% endfor %}', 1],
  ['another kind of record', 'add', SAVES, '{{ page.story|safe }}', 0],
  ['another member', 'add', SAVES, '{{ note.footer|safe }}', 0],
  ['what an administrator writes', 'admin_add', SAVES, '{{ note.story|safe }}', 0],
  ['a member that is cleaned', 'add', `${SAVES}\n    note.story = purify(note.story)`, '{{ note.story|safe }}', 0],
])('a page that prints %s', async (_, name, statement, page, count) => {
  expect(await rawTags({ 'app.py': flask(name, statement), 'templates/page.html': page })).toHaveLength(count);
});

test.each([
  [
    'a.js',
    "require('express')().post('/', (req, res) => Ticket.create({ summary: req.body.summary }));",
    'views/a.ejs',
    '<%- tickets[i].summary %>',
  ],
  [
    'app/controllers/posts_controller.rb',
    'class PostsController < ApplicationController\ndef create = Post.create(params.require(:post).permit(:story))\nend',
    'app/views/posts/show.html.erb',
    '<%= raw @post.story %>',
  ],
  ['a.php', "<?php $task->details = $_POST['details'];", 'views/a.blade.php', '{!! $task->details !!}'],
  [
    'A.java',
    'class Movie { String plot; void setPlot(String plot) { this.plot = plot; } }\nclass A { @PostMapping("/") void add(String text) { new Movie().setPlot(text); } }',
    'templates/a.html',
    '<p th:utext="${movie.plot}"></p>',
  ],
  [
    'A.cs',
    'public class A { [HttpPost] public void Add(string text) { db.Add(new Todo { Notes = text }); } }',
    'Views/A.cshtml',
    '@model Shop.Todo\n@Html.Raw(Model.Notes)',
  ],
])('the flow starts where %s reads the request', async (path, code, template, page) => {
  const found = await rawTags({ [path]: code, [template]: page });
  expect(found).toMatchObject([{ path: template, confidence: 'medium' }]);
  expect(found[0].flow[0].path).toBe(path);
});

test('a member that is named as a user’s text is held back once some code cleans it', async () => {
  const page = { 'templates/page.html': '{{ comment.text|safe }}' };
  expect(await rawTags(page)).toHaveLength(1);
  const cleaned = snapshotOf({ ...page, 'app.py': 'def save(c):\n    c.text = sanitize(c.text)\n' });
  expect(await scanSnapshot(cleaned)).toMatchObject({ findings: [], heldBack: 1 });
});
