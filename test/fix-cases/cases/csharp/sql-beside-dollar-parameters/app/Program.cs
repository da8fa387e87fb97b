using Microsoft.Data.Sqlite;

var app = WebApplication.Create(args);

app.MapGet("/people/{id:int}", (int id, HttpContext context) =>
{
    var city = context.Request.Headers["X-City"].FirstOrDefault() ?? context.Request.Query["city"].ToString();
    using var connection = new SqliteConnection("Data Source=app.db");
    connection.Open();
    SqliteCommand command = new($"SELECT name FROM people WHERE id = $id AND city = '{city}'", connection);
    command.Parameters.AddWithValue("$id", id);
    return Results.Json(command.ExecuteScalar());
});

app.Run();
