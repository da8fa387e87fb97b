require "json"
require "sinatra"
require "sqlite3"

DB = SQLite3::Database.new("garden.db")

before { content_type :json }

get "/plants" do
  shown = 1
  name = DB.get_first_value("SELECT name FROM plants WHERE shown = ? AND id = " + params[:id], shown)
  [name].to_json
end
