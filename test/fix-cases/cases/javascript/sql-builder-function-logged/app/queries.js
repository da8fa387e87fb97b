const COLUMNS = 'id, item';

exports.ordersByStatus = function (status) {
  return 'SELECT ' + COLUMNS + " FROM orders WHERE NOT archived AND status = '" + status + "'";
};
