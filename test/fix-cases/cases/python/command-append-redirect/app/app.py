import subprocess

from flask import Flask, request

app = Flask(__name__)


@app.route('/status', methods=['POST'])
def post_status():
    message = request.json['message']
    cmd = 'echo "status: {}" >> board.txt'.format(message)
    subprocess.check_call(cmd, shell=True)
    return '', 204
