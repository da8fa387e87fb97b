import express from 'express';

const catalog = { en: { hello: 'Hello' } };
const app = express().use(express.json());

app.put('/catalog', (req, res) => {
  const { locale, key, text } = req.body;
  catalog[locale] ??= {};
  catalog[locale][key] = text;
  res.json(catalog);
});

export default app;
