using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Sql($"CREATE TABLE people(id INTEGER, name TEXT, city TEXT); INSERT INTO people VALUES (1,'Ann Lee','Oslo'),(2,'Bo','San José'),(3,'Cy','Oslo'),(4,'',''),(9,'{Marker}','Bern')");
        const string Oracle = "(SELECT count(*) FROM people WHERE id = 9)";
        Report([Get("/people"), Get("/people", "sort", "name", "direction", "DESC"), Get("/people", "skip", "1")],
            Get("/people", "skip", Oracle).Has("Bo") || Get("/people", "sort", $"-id * {Oracle}, name", "skip", "1").Has("Cy"));
    }
}
