from flask import Flask, request

app = Flask(__name__)


@app.route('/subscribe', methods=['GET', 'POST'])
def subscribe():
    if request.method == 'POST':
        return '<p>Thanks, <b>' + request.form['name'] + '</b>. We will write to ' + request.form['email'] + '.</p>', 201
    return '<form method="post"><input name="name"><input name="email"></form>'
