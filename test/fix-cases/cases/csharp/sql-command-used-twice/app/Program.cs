using Microsoft.Data.Sqlite;

var app = WebApplication.Create(args);

app.MapGet("/move", (string name, string city) =>
{
    using var connection = new SqliteConnection("Data Source=app.db");
    connection.Open();
    var command = connection.CreateCommand();
    command.CommandText = $"UPDATE people SET city = '{city}' WHERE name = '{name}'";
    var moved = command.ExecuteNonQuery();
    command.CommandText = $"SELECT group_concat(name) FROM people WHERE city = '{city}'";
    return $"{moved}: {command.ExecuteScalar()}";
});

app.Run();
