-- Synthetic, in the schema of rocprofv3's database, for one process whose uuid is _a1.
PRAGMA page_size = 512;
BEGIN;
CREATE TABLE rocpd_string_a1 (id INTEGER PRIMARY KEY, string);
INSERT INTO rocpd_string_a1 VALUES (1, 'HIP_RUNTIME_API_EXT'), (2, 'MARKER_CORE_RANGE_API'),
    (3, 'hipLaunchKernel'), (4, 'roctxThreadRangeA'), (5, 'MEMORY_COPY_DEVICE_TO_HOST');
CREATE TABLE rocpd_info_process_a1 (id INTEGER PRIMARY KEY, environment);
INSERT INTO rocpd_info_process_a1 VALUES (40, '{"API_TOKEN": "not-for-output"}');
CREATE TABLE rocpd_info_agent_a1 (id INTEGER PRIMARY KEY, pid, logical_index, name, product_name);
INSERT INTO rocpd_info_agent_a1 VALUES (7, 40, 0, 'EPYC', 'EPYC'),
    (8, 40, 2, 'gfx942', 'AMD Instinct MI300X');
CREATE TABLE rocpd_info_kernel_symbol_a1 (id INTEGER PRIMARY KEY, kernel_name, display_name);
INSERT INTO rocpd_info_kernel_symbol_a1 VALUES (1, '_Z4gemmPf.kd', 'gemm(float*)'), (2, 'relu.kd', '');
CREATE TABLE rocpd_event_a1 (id INTEGER PRIMARY KEY, category_id, stack_id, extdata);
INSERT INTO rocpd_event_a1 VALUES (1, 1, 11, '{}'), (2, 1, 12, '{}'),
    (3, 2, 9, '{"message": "ProfilerStep#5"}'),
    (4, 2, 10, '{"message": "aten::mm, seq = 4, op_id = 9, sizes = [[8, 4], [4, 2]]"}'),
    (5, NULL, 11, '{}'), (6, NULL, 12, 'no JSON'), (7, NULL, 13, '{}');
CREATE TABLE rocpd_region_a1 (id INTEGER PRIMARY KEY, pid, tid, start, "end", name_id, event_id);
INSERT INTO rocpd_region_a1 VALUES (1, 40, 41, 1200, 1300, 3, 1), (2, 40, 41, 1700, 1800, 3, 2),
    (3, 40, 41, 1000, 2000, 4, 3), (4, 40, 41, 1100, 1400, 4, 4);
CREATE TABLE rocpd_kernel_dispatch_a1 (id INTEGER PRIMARY KEY, pid, agent_id, kernel_id, queue_id,
    stream_id, start, "end", workgroup_size_x, workgroup_size_y, workgroup_size_z,
    grid_size_x, grid_size_y, grid_size_z, event_id);
INSERT INTO rocpd_kernel_dispatch_a1 VALUES
    (1, 40, 8, 1, 1, 3, 3000, 5500, 256, 1, 1, 1024, 1, 1, 5),
    (2, 40, 8, 2, 1, 3, 6000, 6750, 64, 1, 1, 128, 1, 1, 6);
CREATE TABLE rocpd_memory_copy_a1 (id INTEGER PRIMARY KEY, pid, start, "end", name_id, dst_agent_id,
    src_agent_id, stream_id, event_id, size);
INSERT INTO rocpd_memory_copy_a1 VALUES (1, 40, 9000, 9500, 5, 7, 8, 3, 7, 64);
CREATE VIEW rocpd_kernel_dispatch AS SELECT * FROM rocpd_kernel_dispatch_a1;
COMMIT;
