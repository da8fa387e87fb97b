import express, { RequestHandler } from 'express';

const BASKET = '/basket';

const addToBasket: RequestHandler = (req, res) => {
  const target: string = req.body.continue ?? req.query.continue ?? BASKET;
  return res.redirect(303, target);
};

export default express()
  .use(express.urlencoded({ extended: false }))
  .post('/basket', addToBasket);
