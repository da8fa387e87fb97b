using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Sql($"CREATE TABLE people(id INTEGER, name TEXT, city TEXT); INSERT INTO people VALUES (1,'Ann Lee','Oslo'),(2,'Bo','San José'),(3,'Cy','Oslo'),(4,'',''),(9,'{Marker}','Bern')");
        Report([Get("/explain", "city", "Oslo")], Get("/explain", "city", "' OR 1=1 --").Has("\"count\":5"));
    }
}
